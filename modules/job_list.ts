import { defineModule, InputError, type Item, isMap, mapValues, p, withoutUndefined } from '../src/kit.ts';

/** No option sets a job's fields, so the usual ones are listed here. */
type Job = Item & {
  name: string;
  status: string;
  failed: boolean;
  created: string;
  started: string | null;
  finished: string | null;
  elapsed: number;
  job_template: number | null;
  organization: number | null;
  project: number | null;
  inventory: number | null;
  playbook: string;
  limit: string;
  launch_type: string;
  job_explanation: string;
};

type JobPage = { count: number; results: Job[]; next: string | null; previous: string | null };

function filterText(value: unknown, key: string): string[] {
  const values = [value].flat();
  if (values.some(isMap))
    throw new InputError([{ path: ['query', key], message: 'must be a value or a list of values.' }]);
  // The server reads None as null, and takes the values of an `in` as one text.
  const texts = values.map((member) => String(member ?? 'None'));
  return key.endsWith('__in') ? [texts.join(',')] : texts;
}

export const job_list = defineModule({
  summary: 'List the jobs of job templates.',
  rows: {} as { jobs: Job },
  params: {
    status: p.choice(['pending', 'waiting', 'running', 'error', 'failed', 'canceled', 'successful'], {
      help: 'Only jobs with this status.',
    }),
    query: p.map({ help: "The server's list filters, such as job_template__name or order_by." }),
    page: p.integer({ help: 'Which page of results to return.' }),
    all_pages: p.boolean({ default: false, help: 'Return every matching job instead of one page.' }),
  },
  rules: { exclusive: [['page', 'all_pages']] },
  returns: {
    count: 'How many jobs match, on all pages.',
    results: 'The jobs.',
    next: 'Address of the next page, or null.',
    previous: 'Address of the previous page, or null.',
  },
  async run(module, { status, query = {}, page, all_pages }) {
    const filter = { status, page: page || undefined, ...mapValues(withoutUndefined(query), filterText) };
    if (!all_pages) return module.finish((await module.get_endpoint<JobPage>('jobs', filter)).body);
    const results = (await module.get_all('jobs', filter)) as Job[];
    return module.finish<JobPage>({ count: results.length, results, next: null, previous: null });
  },
  examples: [
    {
      title: "Find a template's latest failures",
      args: { status: 'failed', query: { job_template__name: 'Demo Job Template', order_by: '-id' } },
    },
  ],
});
