/** Remembers a pure function of a name. It forgets everything when full, which costs far less on a hit than keeping an order of use. */
export function memo<Value>(most: number, compute: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value>();
  return (name) => {
    let value = known.get(name);
    if (value !== undefined) return value;
    if (known.size >= most) known.clear();
    known.set(name, (value = compute(name)));
    return value;
  };
}
