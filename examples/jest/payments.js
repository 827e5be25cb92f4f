/** Has a bug: when the reply is lost, ioredis sends the command again. */
function credit(redis, account, amount) {
  return redis.incrby(account, amount);
}

/** Credits once for each payment id, however often it is sent. */
function creditOnce(redis, account, amount, paymentId) {
  const script = `if redis.call('SADD', KEYS[2], ARGV[2]) == 1 then redis.call('INCRBY', KEYS[1], ARGV[1]) end`;
  return redis.eval(script, 2, account, `{${account}}:payments`, amount, paymentId);
}

module.exports = { credit, creditOnce };
