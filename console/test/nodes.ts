export function job(name, dependsOn = [], more = {}) {
  return { name, nestedId: name, type: "noop", dependsOn, pastAttempts: [], ...more };
}

export function chain(length) {
  return Array.from({ length }, (_, index) => job(`j${index}`, index === 0 ? [] : [`j${index - 1}`]));
}
