const { createClient, ErrorReply } = require('redis');

/** Waits up to a minute for a job. */
async function nextJob() {
  const client = await createClient().connect();
  try {
    return (await client.blPop('jobs', 60))?.element;
  } catch (cause) {
    throw cause instanceof ErrorReply ? new Error('The queue is broken', { cause }) : cause;
  } finally {
    client.destroy();
  }
}

module.exports = { nextJob };
