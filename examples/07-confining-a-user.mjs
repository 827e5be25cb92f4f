// A prefix or a database number keeps nobody out. An ACL user does, in every database.
import { createEngine, ReplyError } from 'keyspace-engine';

const engine = createEngine();
const admin = engine.connect();
admin.set('billing:card:1', 'secret');
// FLUSHDB and KEYS name no key, so a key pattern does not stop them: @dangerous has to go too.
admin.call('ACL', 'SETUSER', 'shop', 'on', '>change-me', '~shop:*', '+@all', '-@dangerous');

const shop = engine.connect();
shop.call('AUTH', 'shop', 'change-me');

function attempt(...command) {
  try {
    return shop.call(...command);
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    return error.code;
  }
}

for (let database = 0; database < 16; database++) {
  shop.select(database);
  const [own, other] = [attempt('SET', 'shop:cart:1', 'x'), attempt('GET', 'billing:card:1')];
  console.log(`database ${database}: shop:cart:1 ${own}, billing:card:1 ${other}`);
}

shop.select(0);
console.log('FLUSHDB:', attempt('FLUSHDB'));
console.log('SCAN still shows the names of other keys:', shop.scan('0').keys.sort().join(' '));
