import { custom } from '../../support/conformance.js';

const VOLATILE_FIELDS = ['age-seconds', 'timestamp-created', 'timestamp-last-updated'];

/** Makes a user who may do what `rules` say, and logs in the client of the same name. */
export function loggedIn(name: string, rules: string): string[] {
  return [`ACL SETUSER ${name} on >secret ${rules}`, `${name}> AUTH ${name} secret`];
}

/** ACL LOG with the types of its times, and the fields of the client that do not depend on the run. */
export function log(count = '') {
  return custom(`ACL LOG ${count}`, (_, { items }) =>
    items!.map(({ type, items: fields }) => {
      const words = fields!.map((field, i) => {
        const name = fields![i - 1]?.text;
        if (name === 'client-info') return field.text!.match(/\b(flags|db|multi|cmd|user)=\S+|\n/g)!.join(' ');
        return field.type + (VOLATILE_FIELDS.includes(name!) ? '' : field.text);
      });
      return `${type} ${words.join(' ')}`;
    }),
  );
}
