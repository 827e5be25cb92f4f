const { createEngine } = require('keyspace-engine');
const Redis = require('keyspace-engine/ioredis');
const { addFault, addProductionChecks, dump, seed } = require('keyspace-engine/testing');
const { credit, creditOnce } = require('./payments.js');

let engine;
let redis;

beforeEach(() => {
  engine = createEngine();
  redis = new Redis({ engine });
  seed(engine, { ada: 100, '{ada}:payments': { set: ['p1'] } });
  addProductionChecks(engine);
  addFault(engine, { key: 'ada', times: 1, effect: 'lose-reply' });
});

afterEach(() => engine.close());

test('a lost reply credits twice', async () => {
  expect(await credit(redis, 'ada', 5)).toBe(110);
});

test('unless the payment has an id', async () => {
  await creditOnce(redis, 'ada', 5, 'p2');
  expect(dump(engine)).toStrictEqual({ ada: '105', '{ada}:payments': { set: ['p1', 'p2'] } });
});
