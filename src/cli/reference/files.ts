import { modules } from '../../../modules/index.ts';
import { indexOf, pageOf } from './pages.ts';
import { playbookSchema } from './schema.ts';
import { variablesSchema } from './variables-schema.ts';

export const PAGES = 'docs/modules';

/** Everything that is generated from the declarations, by its path in the checkout. */
export function generatedFiles(): Map<string, string> {
  return new Map([
    [`${PAGES}/README.md`, indexOf(modules)],
    ...Object.entries(modules).map(([name, module]) => [`${PAGES}/${name}.md`, pageOf(name, module)] as const),
    ['docs/playbook.schema.json', playbookSchema(modules)],
    ['docs/variables.schema.json', variablesSchema(modules)],
  ]);
}
