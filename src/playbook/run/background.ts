import { TaskError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';

interface Job {
  result?: Fields;
  ended: Promise<unknown>;
  /** The run need not wait for it. */
  lasting?: boolean;
}

/** The tasks that were started with `async` and `poll: 0`. */
export class Background {
  readonly #jobs = new Map<string, Job>();
  readonly #running = new Set<Job>();
  #started = 0;

  /** `onEnd` is called when a task that was left running ends. */
  constructor(private readonly onEnd: () => void) {}

  get busy(): boolean {
    return this.#running.size > 0;
  }

  nextId(): string {
    return `j${Date.now()}.${++this.#started}`;
  }

  /** Starts `work`, and returns once it has ended or called `detach`. */
  async start(work: (detach: (lasting: boolean) => void) => Promise<Fields>): Promise<Fields> {
    const id = this.nextId();
    const job: Job = { ended: Promise.resolve() };
    this.#jobs.set(id, job);
    await new Promise<void>((resolve, reject) => {
      const detach = (lasting: boolean): void => {
        this.#running.add(Object.assign(job, { lasting }));
        resolve();
      };
      const end = (result: Fields): void => {
        job.result = result;
        if (this.#running.delete(job)) this.onEnd();
        resolve();
      };
      job.ended = work(detach).then(end, (error: Error) => {
        reject(error);
        end({ failed: true, msg: error.message });
      });
    });
    return { changed: true, ansible_job_id: id, results_file: id, started: 1, finished: 0 };
  }

  status(id: string): Fields {
    const job = this.#jobs.get(id);
    const about = { ansible_job_id: id, results_file: id, started: 1 };
    if (!job) throw new TaskError('could not find job', { ...about, finished: 1 });
    return { ...job.result, ...about, finished: job.result ? 1 : 0 };
  }

  erase(id: string): Fields {
    this.#jobs.delete(id);
    return { ansible_job_id: id, erased: id };
  }

  /** Waits for the tasks that need the run's connection. */
  async settle(): Promise<void> {
    await Promise.all([...this.#running].flatMap(({ lasting, ended }) => (lasting ? [] : ended)));
  }
}
