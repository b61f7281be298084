/** Like `Promise.all`, but it fails only after all have ended, so that every write that was made is on record. */
export async function settleAll<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
