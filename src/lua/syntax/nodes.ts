// Builders for the nodes that carry names for error messages.
import type { Name, Site } from '../runtime/stack.js';
import type { Value } from '../runtime/values.js';
import type * as Tree from './tree.js';

export function constant(value: Value): Tree.Expression {
  return { kind: 'constant', value };
}

function nameOf(expression: Tree.Expression | undefined): Name | undefined {
  if (expression?.kind === 'local') return { kind: 'local', text: expression.local.name };
  if (expression?.kind === 'upvalue') return { kind: 'upvalue', text: expression.name };
  if (expression?.kind !== 'index') return undefined;
  const { object, key } = expression;
  const text = key.kind === 'constant' && typeof key.value === 'string' ? key.value : '?';
  return { kind: object.kind === 'globals' ? 'global' : 'field', text };
}

export function site(line: number, operand?: Tree.Expression, secondOperand?: Tree.Expression): Site {
  return { line, name: nameOf(operand), secondName: nameOf(secondOperand) };
}

export function index(object: Tree.Expression, key: Tree.Expression, line: number): Tree.Index {
  return { kind: 'index', object, key, site: site(line, object) };
}

/** Marks `s = s .. x`, whose old string is most likely dropped. */
export function markAppend(target: Tree.Expression, value: Tree.Expression): Tree.Expression {
  if (value.kind !== 'binary' || value.operator !== '..') return value;
  return nameOf(target)?.text === nameOf(value.left)?.text ? { ...value, operator: 'append' } : value;
}
