import { once } from 'node:events';
import { p } from '../../params/index.ts';
import { startSandbox } from '../../sandbox/index.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { bounded } from '../flags.ts';

export const command = defineCommand({
  flags: {
    port: bounded(p.integer({ default: 0, help: 'Port to listen on; 0 takes a free one.' }), 0, 65_535),
    platform: p.boolean({ help: 'Simulate AAP 2.6: a gateway in front of a controller and EDA.' }),
  },
  examples: [['--port 8052', 'Serve until Ctrl-C']],
  async run({ output, progress, io: { signal } }, { flags }): Promise<number> {
    const { url, username, password, close } = await startSandbox({ port: flags.port, platform: flags.platform });
    // From here on it only serves, which is not work that will come to an end.
    progress.end();
    output.line(url);
    const server = flags.platform ? 'AAP' : 'AWX';
    output.note(`A simulated ${server}: no job really runs, and nothing is kept. Log in as ${username} / ${password}.`);
    if (!signal.aborted) await once(signal, 'abort');
    await close();
    return EXIT.ok;
  },
});
