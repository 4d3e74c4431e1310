/** The values in a form's fields. */
export class FormValues {
  private readonly data: FormData;

  constructor(form: HTMLFormElement) {
    this.data = new FormData(form);
  }

  /** Returns the value as typed, without trimming it. */
  exact(name: string): string {
    return String(this.data.get(name) ?? "");
  }

  text(name: string): string {
    return this.exact(name).trim();
  }

  optional<Text extends string = string>(name: string): Text | undefined {
    return (this.text(name) || undefined) as Text | undefined;
  }

  number(name: string): number | undefined {
    return this.text(name) ? Number(this.text(name)) : undefined;
  }

  /** Returns the field "name". Throws if the name is taken, since saving would replace the other item. */
  newName(others: { name: string }[]): string {
    const name = this.text("name");
    if (others.some((other) => other.name === name)) {
      throw new Error(`There is one named ${name}. Edit that, or choose another name.`);
    }
    return name;
  }

  isChecked(name: string): boolean {
    return this.data.has(name);
  }

  /** The values of all the fields of this name. */
  all<Text extends string = string>(name: string): Text[] {
    return this.data.getAll(name) as Text[];
  }

  addresses(name: string): string[] {
    const addresses = this.list(name);
    const wrong = addresses.find((address) => !address.includes("@"));
    if (wrong !== undefined) {
      throw new Error(`“${wrong}” is not a mail address.`);
    }
    return addresses;
  }

  /** Returns the comma-separated items of one field. */
  list(name: string): string[] {
    return this.text(name)
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  }

  /** Returns the prefix of the fields of each row of a RowFields. */
  rows(name: string): string[] {
    return this.all(name).map((id) => `${name}.${id}.`);
  }

  /** Returns the values of the fields whose names have this prefix, by the rest of their names. */
  under(prefix: string): Record<string, string> {
    return Object.fromEntries(
      [...this.data].flatMap(([name, value]) =>
        name.startsWith(prefix) ? [[name.slice(prefix.length), String(value)]] : [],
      ),
    );
  }

  /** Returns the keys and values of a PairFields. */
  pairs(name: string): Record<string, string> {
    const values = this.all(`${name}.value`);
    const pairs = new Map<string, string>();
    for (const [row, key] of this.all(`${name}.key`)
      .map((typed) => typed.trim())
      .entries()) {
      const value = values[row] ?? "";
      if (pairs.has(key) || (!key && value)) {
        throw new Error(key ? `${key} is given twice.` : `The value "${value}" has no key.`);
      }
      if (key) {
        pairs.set(key, value);
      }
    }
    return Object.fromEntries(pairs);
  }
}
