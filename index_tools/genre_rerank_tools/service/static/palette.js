// The index's genres, as /genres describes them.

export class Palette {
  #descriptions;
  #families = new Map();
  #spellings = new Map();

  constructor({ genres, families, aliases }) {
    const subgenres = Object.values(families).flatMap(Object.entries);
    this.#descriptions = new Map([...Object.entries(genres), ...subgenres]);
    for (const [family, members] of Object.entries(families)) {
      for (const member of Object.keys(members)) this.#families.set(member, family);
    }
    for (const [name, others] of Object.entries(aliases)) {
      for (const alias of others) this.#spellings.set(alias.toLowerCase(), name);
    }
    for (const name of this.#descriptions.keys()) this.#spellings.set(name.toLowerCase(), name);
  }

  description(name) {
    return this.#descriptions.get(name) ?? "";
  }

  /** A subgenre's family. A genre is its own. */
  genreOf(name) {
    return this.#families.get(name) ?? name;
  }

  /** A choice in the palette's spelling, or marked as `unknown`. */
  checked(choice) {
    const name = this.#spellings.get(choice.name.trim().toLowerCase());
    return name ? { ...choice, name } : { ...choice, unknown: true };
  }
}
