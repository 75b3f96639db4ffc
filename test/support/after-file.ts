const tasks: (() => unknown)[] = [];

/** For a helper, which is loaded once for many test files, and so cannot call `afterAll` as it loads. */
export function afterFile(task: () => unknown) {
  tasks.push(task);
}

export async function finishFile() {
  await Promise.all(tasks.splice(0).map((task) => task()));
}
