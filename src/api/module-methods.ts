import { bytesToArray, bytesToText } from '../base/bytes.js';
import type { ModuleOptions } from '../bundled/choice.js';
import { METHODS_BY_MODULE } from '../bundled/methods.js';
import type { BundledModuleName } from '../bundled/names.js';
import type { MethodDefinitions, MethodRequest, Module } from '../modules/definition.js';
import { type AnyReply, anyReply } from '../protocol/any-reply.js';
import type { Client } from './client.js';
import type { Cluster } from './cluster.js';
import type { Commands } from './commands/index.js';
import type { Decoder } from './decode.js';
import type { Engine } from './engine.js';
import type { BlockingResult, QueueWith, Result } from './sender.js';
import type { Transaction } from './transaction.js';

export type ModuleList = NonNullable<ModuleOptions['modules']>;

/** The methods of all the user's modules in a list. Every client has those of the bundled ones. */
export type MethodsOf<Modules extends ModuleList> = Intersection<Known<Extract<Modules[number], Module>['methods']>>;

/** Nothing can be said of a module that is typed only as `Module`. */
type Known<Methods> = Methods extends unknown ? (string extends keyof Methods ? never : Methods) : never;
export type Intersection<Each> = (Each extends unknown ? (each: Each) => void : never) extends (all: infer All) => void
  ? All
  : never;

type Decoded<Request> = Request extends { decode(reply: never): infer R }
  ? R
  : Request extends { decodeBinary(reply: never): infer R }
    ? R
    : AnyReply<string>;

export type Typed<Methods, T, Q> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Request
    ? (
        ...args: Args
      ) => Request extends { blocking: true } ? BlockingResult<T, Q, Decoded<Request>> : Result<T, Q, Decoded<Request>>
    : never;
};

/** A transaction that has modules' methods too. */
export type TransactionWith<Methods, T, Q extends unknown[]> = Typed<Methods, T, QueueWith<Methods, Q>> &
  Commands<T, QueueWith<Methods, Q>> &
  Pick<Transaction<T, Q>, 'exec' | 'discard'> & {
    call(...request: Parameters<Transaction['call']>): TransactionWith<Methods, T, [...Q, AnyReply<T>]>;
  };

/** A client that has modules' methods too. */
export type ClientWith<Methods, T = string> = Typed<Methods, T, undefined> & {
  multi(): TransactionWith<Methods, T, []>;
  readonly binary: ClientWith<Methods, Uint8Array>;
} & Client<T>;

/** An engine or a cluster whose clients have the methods of these modules. */
export type WithModules<Target extends Engine | Cluster, Modules extends ModuleList> = [
  keyof MethodsOf<Modules>,
] extends [never]
  ? Target
  : { connect(): ClientWith<MethodsOf<Modules>> } & Target;

type SenderClass = new (...parameters: never[]) => object;

/** A client's and a transaction's fields, and `then`, with which `await` would take a client for a promise. */
const OWN_PROPERTIES = ['connection', 'view', 'binaryView', 'queue', 'then'];
const TEXT = { text: bytesToText };
const BINARY = { text: bytesToArray };

function methodFor(name: string, define: MethodDefinitions[string]): (...args: never[]) => unknown {
  return function (
    this: Record<'send' | 'sendBlocking', (request: unknown[], decode: Decoder<unknown, unknown>) => unknown>,
    ...args
  ) {
    const request: MethodRequest | undefined = define(...args);
    if (!Array.isArray(request?.command) || typeof request.command[0] !== 'string') {
      throw new TypeError(`The method ${name} must return { command: [name, ...arguments] }`);
    }
    const { command, blocking, decodeBinary, decode = (reply) => reply } = request;
    return this[blocking ? 'sendBlocking' : 'send']([...command], (reply) =>
      decodeBinary ? decodeBinary(anyReply(reply, BINARY, 3)) : decode(anyReply(reply, TEXT, 3)),
    );
  };
}

/** The typed methods of the bundled modules. */
export type BundledCommands<T, Q> = Typed<Intersection<(typeof METHODS_BY_MODULE)[BundledModuleName]>, T, Q>;

const BUNDLED_METHODS: MethodDefinitions = Object.assign({}, ...Object.values(METHODS_BY_MODULE));

function addMethod({ prototype }: { prototype: object }, name: string, define: MethodDefinitions[string]): void {
  Object.defineProperty(prototype, name, { value: methodFor(name, define), writable: true, configurable: true });
}

/** @internal Like the methods of commands that a profile lacks, they are there whether or not the engine has the module. */
export function addBundledMethods(sender: { prototype: object }): void {
  for (const [name, define] of Object.entries(BUNDLED_METHODS)) addMethod(sender, name, define);
}

/** @internal A subclass of `Client` or `Transaction` that has the methods of the user's modules. */
export function withMethods<Base extends SenderClass>(base: Base, modules: readonly Module[]): Base {
  const extended = class extends (base as SenderClass) {};
  const { prototype } = extended;
  for (const module of modules) {
    for (const [name, define] of Object.entries(module.methods)) {
      const isTaken = Object.hasOwn(BUNDLED_METHODS, name) ? Object.hasOwn(prototype, name) : name in prototype;
      if (isTaken || OWN_PROPERTIES.includes(name)) {
        throw new TypeError(`Module '${module.name}': clients have a method or property '${name}' already`);
      }
      addMethod(extended, name, define);
    }
  }
  return extended as Base;
}
