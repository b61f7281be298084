import { defineModule, dig, formatPath, leavesOf, MASK, nameOf, p, TaskError } from '../src/kit.ts';
import { tasksOf } from './shared/importer.ts';

const NO_PASSWORD = 'An export holds no passwords: put one in its password field, or create the user first.';

export const importAssets = defineModule({
  summary: 'Create or update the objects of an awx export. It deletes nothing.',
  params: {
    assets: p.map({
      required: true,
      help: 'The output of the export module or of awx export, as a map or as JSON or YAML text.',
    }),
  },
  async run(module, { assets }) {
    const { tasks, ignored } = tasksOf(module.get_modules(), assets);
    if (ignored.length) module.warn(`No module has these fields, so they are not imported: ${ignored.join(', ')}.`);
    const outcomes = await module.run_tasks(tasks);
    const failures: string[] = [];
    for (const [index, entry] of tasks.entries()) {
      const { error, changes = [] } = outcomes[index] ?? {};
      const subject = `${formatPath(entry.path)}${nameOf(entry.args) && ` ("${nameOf(entry.args)}")`}`;
      const passwordless = dig(error && { ...error }, 'problems', 0, 'path', 0) === 'password';
      if (error) failures.push(`${subject}: ${error.message}${passwordless ? ` ${NO_PASSWORD}` : ''}`);
      if (changes[0]?.action === 'create' && leavesOf(entry.args).includes(MASK))
        module.warn(`${subject} is created without its secrets, which an export does not hold.`);
    }
    if (!failures.length) return module.finish();
    const skipped = outcomes.filter(({ status }) => status === 'skipped').length;
    const rest = skipped ? `${skipped} more depended on them` : 'the rest were';
    throw new TaskError(
      [`${failures.length} of ${tasks.length} items could not be imported; ${rest}.`, ...failures].join('\n'),
    );
  },
  examples: [
    {
      title: 'Import an organization with a team',
      args: {
        assets: {
          organizations: [{ name: 'Imported', natural_key: { name: 'Imported', type: 'organization' } }],
          teams: [{ name: 'Support', organization: { name: 'Imported', type: 'organization' } }],
        },
      },
    },
  ],
});
