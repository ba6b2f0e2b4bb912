// Lays a graph of needs out in columns, each step to the right of all that it needs.

export const box = { width: 200, height: 76, gapX: 44, gapY: 14, lane: 4 };

/**
 * A step, or a lane that keeps room in a column for the arrows that pass it on their way from one step.
 * @typedef {{step?: Step, column: number, y: number, height: number, before: Slot[]}} Slot
 */

/**
 * @param {Step[]} steps
 * @returns {Map<string, number>}
 */
function columnsOf(steps) {
  const byId = new Map(steps.map((step) => [step.task, step]));
  /** @type {Map<string, number>} */
  const columns = new Map();
  /** @type {(id: string) => number} */
  const columnOf = (id) => {
    const step = byId.get(id);
    if (step && !columns.has(id)) {
      columns.set(id, -1); // Until it is known, so that a cycle from a merge ends.
      columns.set(id, Math.max(-1, ...step.needs.map(columnOf)) + 1);
    }
    return columns.get(id) ?? -1;
  };
  for (const { task } of steps) columnOf(task);
  return columns;
}

/** @param {Slot} slot */
const middle = (slot) => slot.y + slot.height / 2;

/**
 * Puts each slot as near as it can be to the height of those that lead to it, which keeps crossings few.
 * @param {Slot[]} slots
 */
function stack(slots) {
  /** @param {Slot} slot */
  const wanted = ({ before }) => before.reduce((sum, slot) => sum + middle(slot), 0) / (before.length || 1);
  let free = 0;
  for (const slot of slots.sort((a, b) => wanted(a) - wanted(b))) {
    slot.y = Math.max(free, wanted(slot) - slot.height / 2);
    free = slot.y + slot.height + box.gapY;
  }
}

/** @param {Step[]} steps */
export function layOut(steps) {
  const columnOf = columnsOf(steps);
  /** @type {Slot[][]} */
  const columns = [];
  /** @type {(column: number, step?: Step) => Slot} */
  const addSlot = (column, step) => {
    const slot = { step, column, y: 0, height: step ? box.height : box.lane, before: [] };
    (columns[column] ??= []).push(slot);
    return slot;
  };
  // Each step's own slot, and then its lanes.
  const trails = new Map(steps.map((step) => [step.task, [addSlot(columnOf.get(step.task) ?? 0, step)]]));
  for (const [slot] of trails.values()) {
    for (const trail of (slot.step?.needs ?? []).map((need) => trails.get(need))) {
      if (!trail || trail[0].column >= slot.column) continue;
      while (trail[0].column + trail.length < slot.column) {
        trail.push(Object.assign(addSlot(trail[0].column + trail.length), { before: trail.slice(-1) }));
      }
      slot.before.push(trail[slot.column - trail[0].column - 1]);
    }
  }
  columns.forEach(stack);

  const pitch = box.width + box.gapX;
  const slots = columns.flat();
  const arrows = slots.flatMap((slot) =>
    slot.before.map((from) => {
      const [x, y, bend] = [slot.column * pitch, middle(slot), slot.column * pitch - box.gapX / 2];
      const end = slot.step ? "m-6 -4l6 4l-6 4" : `h${box.width}`;
      return `M${x - box.gapX} ${middle(from)}C${bend} ${middle(from)} ${bend - 6} ${y} ${x - 6} ${y}h6${end}`;
    }),
  );
  return {
    nodes: slots.flatMap(({ step, column, y }) => (step ? [{ step, x: column * pitch, y }] : [])),
    arrows,
    width: Math.max(0, columns.length * pitch - box.gapX),
    height: slots.reduce((most, slot) => Math.max(most, slot.y + slot.height), 0),
  };
}
