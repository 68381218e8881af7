// Writes `perf script` text from short descriptions of samples.

/** One sample. `stack` is "root;child;leaf", and a frame may be "name@module". */
export function perfSample(stack, fields = {}) {
  const { thread = "app", tid = 10, time = 1, period = 1000, event = "cpu-clock" } = fields;
  const frames = stack.split(";").reverse();
  const lines = frames.filter(Boolean).map((frame) => {
    const [name, module = "/srv/app"] = frame.split("@");
    return `\t          4011a0 ${name}+0x10 (${module})\n`;
  });
  return `${thread} ${tid} ${time.toFixed(6)}: ${String(period).padStart(10)} ${event}: \n${lines.join("")}\n`;
}

/** Samples a millisecond apart: an object from stack to how many. */
export function perfText(counts, fields = {}) {
  let tick = 0;
  const repeat = ([stack, count]) =>
    Array.from({ length: count }, () => perfSample(stack, { time: 1 + tick++ / 1000, ...fields }));
  return Object.entries(counts).flatMap(repeat).join("");
}
