/** A queue: each job starts when those before it have settled. */
export function oneAtATime(): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let line: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = line.then(job);
    line = result.catch(() => {});
    return result;
  };
}
