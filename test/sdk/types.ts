// Only compiled. A line after @ts-expect-error that compiles is itself an error.
import { connect, defineModule, env, lookup, p, type Result, TowerModule } from '../../src/index.ts';

const greet = defineModule({
  summary: 'Greet.',
  params: { who: p.string({ required: true, help: 'Whom.' }), times: p.integer({ default: 1, help: 'How often.' }) },
  run: async (module, { who, times }) => module.finish({ greeting: who.repeat(times) }),
});
const idle = defineModule({ summary: 'Do nothing.', params: {}, run: async (module) => module.finish() });
const tower = await connect({ host: env('HOST'), modules: { greet, idle } });

const organization: Result = await tower.organization({ name: 'Acme', max_hosts: 5 });
await tower.team({ name: env('TEAM'), organization, description: null, state: 'absent' }, { check: true });
await tower.team({ name: 'Ops', organization: lookup('organizations', { name: 'Acme' }) });
await tower.greet({ who: 'you' });
await tower.idle();

// @ts-expect-error misspelt option
await tower.team({ name: 'Ops', organization, descripton: 'x' });
// @ts-expect-error missing option
await tower.team({ name: 'Ops' });
// @ts-expect-error no options
await tower.team();
// @ts-expect-error wrong type
await tower.organization({ name: 'Acme', max_hosts: 'five' });
// @ts-expect-error wrong choice
await tower.team({ name: 'Ops', organization, state: 'gone' });
// @ts-expect-error misspelt nested option
await tower.workflow_job_template({ name: 'W', workflow_nodes: [{ identifier: 'a', limt: 'web' }] });
// @ts-expect-error misspelt module
await tower.teem({ name: 'Ops', organization });
// @ts-expect-error misspelt call option
await tower.team({ name: 'Ops', organization }, { chek: true });
// @ts-expect-error misspelt option of the user's own module
await tower.greet({ who: 'you', time: 2 });
// @ts-expect-error not given to this connection
await (await connect()).greet({ who: 'you' });
// @ts-expect-error misspelt setting
await connect({ hots: 'x' });

const { outputs } = await tower.team({ name: 'Ops', organization }, { outputs: { made: ['SELF', 'created'] } });
outputs.made;
// @ts-expect-error not asked for
outputs.other;
// @ts-expect-error no such keyword
await tower.team({ name: 'Ops', organization }, { outputs: { made: ['ME', 'created'] } });

class Mine extends TowerModule {
  answer = 42;
}
(await tower.open({ as: Mine })).answer satisfies number;
// @ts-expect-error only the subclass has it
(await tower.open()).answer;

defineModule({
  summary: 'Forget to finish.',
  params: {},
  // @ts-expect-error a step is not a result
  run: (module) => module.create_if_needed('teams', null, {}, { handle_response: false }),
});
