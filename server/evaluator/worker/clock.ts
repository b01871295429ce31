// Shows which facts depend on the time: a second run sees a clock on which every field differs.

const SHIFT_MS = (((365 + 45) * 24 + 1) * 60 + 1) * 60_000 + 1001;

let shift = 0;
let read = false;

export function watchClock(): void {
  const realNow = Date.now;
  const now = () => {
    read = true;
    return realNow() + shift;
  };
  Date.now = now;
  const watched = new Proxy(Date, {
    construct: (real, values, type) =>
      Reflect.construct(real, values.length ? values : [now()], type),
    apply: (real) => new real(now()).toString(),
  });
  Date.prototype.constructor = watched;
  globalThis.Date = watched;
}

export function setClock(shifted: boolean): void {
  shift = shifted ? SHIFT_MS : 0;
  read = false;
}

export function wasClockRead(): boolean {
  return read;
}
