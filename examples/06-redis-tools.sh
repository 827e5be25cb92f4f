#!/usr/bin/env bash
# Redis's own tools, unmodified, against `keyspace serve`. Needs `npm run build`, and redis-cli and redis-benchmark
# on PATH. $KEYSPACE_CLI names another way to run the command line.
set -euo pipefail
cd "$(dirname "$0")/.."

exec 3< <(exec ${KEYSPACE_CLI:-node dist/cli.js} serve --port 0)
server=$!
trap 'kill "$server"' EXIT
read -r ready <&3
echo "$ready"
[[ $ready =~ :([0-9]+)\  ]]
port=${BASH_REMATCH[1]}

echo '== redis-cli --pipe'
{
  for i in $(seq 1000); do
    echo "SET user:$i name-$i"
    echo "HSET profile field-$i $i"
    echo "RPUSH queue job-$i"
  done
  echo 'SADD tags a b c'
  echo 'ZADD scores 1 a 2 b'
} | redis-cli -p "$port" --pipe

echo '== redis-cli --scan'
redis-cli -p "$port" --scan --pattern 'user:99*' | sort

echo '== redis-cli --bigkeys'
redis-cli -p "$port" --bigkeys | grep '^Biggest'

echo '== redis-cli --memkeys'
redis-cli -p "$port" --memkeys | grep '^Biggest'

echo '== redis-benchmark'
redis-benchmark -p "$port" -n "${REQUESTS:-10000}" --csv | cut -d, -f1,2
