export function byName(contacts) {
  return contacts.toSorted((a, b) => a.name.localeCompare(b.name, "en"));
}
