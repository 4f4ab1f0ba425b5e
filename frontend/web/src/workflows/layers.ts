interface Node {
  key: string;
  needs: readonly string[];
}

/** Each task lies one layer below the lowest that it needs, and as nearly under those as the order allows. */
export function inLayers<Task extends Node>(tasks: readonly Task[]): Task[][] {
  const lacking = new Map(tasks.map(({ key, needs }) => [key, needs.length]));
  const downstream = new Map(tasks.map(({ key }): [string, Task[]] => [key, []]));
  for (const task of tasks) for (const need of task.needs) downstream.get(need)?.push(task);

  const layers: Task[][] = [];
  let layer = tasks.filter(({ needs }) => !needs.length);
  while (layer.length) {
    layers.push(layer);
    layer = layer
      .flatMap(({ key }) => downstream.get(key) ?? [])
      .filter(({ key }) => lacking.set(key, (lacking.get(key) ?? 0) - 1).get(key) === 0);
  }
  return layers;
}
