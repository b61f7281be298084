import type { Command } from '../command.ts';

export interface Entry {
  summary: string;
  load(): Promise<{ command: Command }>;
}

/** The commands that are not modules. Each is loaded only when it is used. */
export const COMMANDS: Record<string, Entry> = {
  sandbox: { summary: 'Serve a simulated AWX on 127.0.0.1.', load: () => import('./sandbox.ts') },
};
