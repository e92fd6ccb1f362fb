// Prometheus's text format, version 0.0.4.

type Labels = Record<string, string | number>;

function labelled(labels: Labels): string {
  const escaped = (value: string): string =>
    value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
  const pairs = Object.entries(labels).map(
    ([name, value]) => `${name}="${escaped(String(value))}"`,
  );
  return pairs.length > 0 ? `{${pairs.join(",")}}` : "";
}

/** A metric and all of its series. */
export class Family {
  private readonly series = new Map<string, number>();

  constructor(
    private readonly name: string,
    private readonly type: "counter" | "gauge" | "histogram",
    private readonly help: string,
  ) {}

  add(amount: number, labels: Labels = {}, suffix = ""): this {
    const key = `${this.name}${suffix}${labelled(labels)}`;
    this.series.set(key, (this.series.get(key) ?? 0) + amount);
    return this;
  }

  /** Shows these series at 0 from the start: Prometheus cannot see the step with which a series appears. */
  expect(label: string, values: readonly string[]): this {
    for (const value of values) this.add(0, { [label]: value });
    return this;
  }

  toString(): string {
    const lines = [...this.series].map(([key, value]) => `${key} ${value}\n`);
    return `# HELP ${this.name} ${this.help}\n# TYPE ${this.name} ${this.type}\n${lines.join("")}`;
  }
}

/** Observing only counts; text is made when it is asked for. */
export class Histogram {
  private readonly counts: number[];
  private sum = 0;

  constructor(private readonly bounds: readonly number[]) {
    this.counts = [...bounds, Infinity].map(() => 0);
  }

  observe(value: number): void {
    const index = this.bounds.findLastIndex((bound) => bound < value) + 1;
    this.counts[index] = (this.counts[index] ?? 0) + 1;
    this.sum += value;
  }

  addTo(family: Family, labels: Labels = {}): Family {
    let total = 0;
    for (const [index, count] of this.counts.entries()) {
      total += count;
      family.add(total, { ...labels, le: this.bounds[index] ?? "+Inf" }, "_bucket");
    }
    return family.add(this.sum, labels, "_sum").add(total, labels, "_count");
  }
}
