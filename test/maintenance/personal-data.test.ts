import { expect, test } from 'vitest';
import { Random } from '../../src/base/random.js';
import { createEngine } from '../../src/index.js';
import { audit, formatAudit } from '../../src/maintenance/index.js';
import { brief, family } from './setups.js';

const JWT = ['{"alg":"HS256"}', '{"sub":"1234567890"}', 'not a real signature']
  .map((part) => Buffer.from(part).toString('base64url'))
  .join('.');

function auditOf(keys, options) {
  const redis = createEngine({ seed: 1 }).connect();
  for (const key of keys) redis.set(key, 'x');
  return audit(redis, options);
}

test.each([
  ['phone', 'otp:', '+14155550123'],
  ['phone', 'otp:', '%2B442079460123'],
  ['phone', 'otp:', '+44 20 7946 0123'],
  ['phone', 'otp:', '+1 (415) 555-0123'],
  ['phone', 'otp_', '415-555-0123'],
  ['phone', 'otp:', '(415) 555-0123'],
  ['phone', 'otp:phone:', '4155550123'],
  ['phone', 'otp:phone_number:', '4155550123'],
  ['phone', 'userPhone:', '4155550123'],
  ['phone', 'page:?phoneNumber%3D', '4155550123'],
  ['ip', 'page:?ip%3D', '203.0.113.7'],
  ['card', 'page:%2Fpay%2F', '4111111111111111'],
  ['jwt', 'revoked:Bearer%20', JWT],
  ['ip', 'limit:', '203.0.113.7'],
  ['ip', 'limit:ip_', '192.168.10.20'],
  ['ip', 'limit:::ffff:', '198.51.100.23'],
  ['ip', 'limit:', '2001:db8::8a2e:370:7334'],
  ['ip', 'limit:', '2001:0db8:85a3:0000:0000:8a2e:0370:7334'],
  ['ip', 'limit:', 'fe80::1ff:fe23:4567:890a'],
  ['card', 'pay:', '4111111111111111'],
  ['card', 'pay:card-', '5555-5555-5555-4444'],
  ['card', 'pay:', '3782 822463 10005'],
  ['card', 'pay:', '4222222222222'],
  ['card', 'pay:', '4222 222 222 222'],
  ['card', 'pay:', '4111111111111111110'],
  ['card', 'pay:', '6205500000000000004'],
  ['card', 'pay:card-', '6205-5000-0000-0000-004'],
  ['card', 'pay:1767225600000:1790000000000000001:', '6011000000000000001'],
  ['phone', 'otp:', '+4222222222222'],
  ['ip', 'rateLimit_', '1.2.3.4'],
  ['ip', 'login-', '1.2.3.4'],
  ['ip', 'limit:', '8.8.4.4'],
  ['ip', 'MyApp-', '203.0.113.7'],
  ['ip', 'node_', '10.0.0.12'],
  ['ip', 'page:http://', '1.2.3.4'],
  ['jwt', 'revoked:', JWT],
  ['email', 'user:', 'ada@example.com'],
])('finds the %s in %s%s, and does not quote it', async (kind, prefix, data) => {
  const report = await auditOf([`${prefix}${data}`, `${prefix}${data}:tries`, `{${prefix}${data}}:lock`]);
  expect(report.findings.map((finding) => finding.kind)).toEqual(report.findings.map(() => `${kind}-in-name`));
  expect(report.findings.reduce((sum, { keys }) => sum + keys, 0)).toBe(3);
  expect(JSON.stringify(report) + formatAudit(report)).not.toContain(data.slice(2, 9));
});

test('takes no ordinary id, time or version for personal data', async () => {
  const random = new Random(1, 'sampling');
  const digits = (count) => Array.from({ length: count }, () => random.below(10)).join('');
  const kinds = {
    serial: () => digits(10),
    long: () => digits(16),
    snowflake: () => `1${digits(18)}`,
    tiktok: () => `65${digits(17)}`,
    instagram: () => `35${digits(17)}`,
    int63: () => String(BigInt(`0x${random.hex(16)}`) >> 1n),
    barcode: () => `40${digits(11)}`,
    seconds: () => `17${digits(8)}`,
    sms: () => `17${digits(11)}`,
    phone: () => `17${digits(8)}`,
    micros: () => `17${digits(14)}`,
    stream: () => `17${digits(11)}-${digits(1)}`,
    uuid: () => [8, 4, 4, 4, 12].map((length) => random.hex(length)).join('-'),
    decimalUuid: () => [8, 4, 4, 4, 12].map(digits).join('-'),
    sha: () => random.hex(40),
    fraction: () => `0.${digits(16)}`,
    place: () => `+${digits(2)}.${digits(7)},-${digits(2)}.${digits(7)}`,
    mac: () => Array.from({ length: 8 }, () => random.hex(2)).join(':'),
    time: () => `202${digits(1)}:01:15:10:30:${digits(2)}:${digits(1)}:${digits(3)}`,
    iso: () => `2026-01-15T10:30:${digits(2)}.${digits(3)}+05:30`,
    compact: () => `20260115${digits(6)}+0530`,
    spring: () => `${digits(4)}::${digits(3)}`,
    version: () => `${digits(1)}.${digits(1)}.${digits(1)}.${digits(1)}`,
    asset: () => `v1.2.${digits(1)}.${digits(1)}:1.3.6.1.4.${digits(2)}:${digits(1)}.${digits(1)}.${digits(2)}`,
    since: () => `+17${digits(8)}`,
    iphone: () => digits(15),
    npm: () => `react@18.${digits(1)}.0-rc.next`,
    token: () => Buffer.from(`{"page":${digits(9)}}`).toString('base64'),
  };
  const keys = Object.entries(kinds).flatMap(([name, make]) => Array.from({ length: 500 }, () => `${name}:${make()}`));
  expect(brief(await auditOf(keys))).toEqual([]);
});

test.each([
  'MyLib-1.0.0.0',
  'Acme.Client-2.1.0.0',
  'SharpZip-1.2.3.4',
  'cache:MyLib-1.2.3.4-beta',
  'pkg:Newtonsoft.Json.13.0.1.25',
  'pkg:log4net@2.0.8.1',
  'agent:Chrome/120.0.0.0',
  'agent:Opera/105.0.48.0',
  'assembly:MyLib:4.0.0.0',
])('%s has a version, and no IP address', async (key) => {
  expect(brief(await auditOf([key]))).toEqual([]);
});

test.each(['originIp-', 'lastIP_', 'peerAddr/', 'srcip_'])('after %s, small numbers are an address', async (name) => {
  const { findings } = await auditOf([`${name}8.8.8.8`]);
  expect(findings.flatMap(({ examples }) => examples)).toEqual([`${name}8***`]);
});

test('ids of one length do not hide a card of another', async () => {
  const ids = Array.from({ length: 50 }, (_, i) => [
    `a:${4e18 / 1e3}${100 + i}`,
    `b:${4e15 + i}`,
    `b:${1767225600000 + i}`,
  ]);
  const report = await auditOf([...ids.flat(), 'a:4111111111111111', 'b:4222222222222']);
  expect(report.findings.flatMap(({ examples }) => examples).sort()).toEqual(['a:4***', 'b:4***']);
});

test('a family may hold some kinds on purpose, and they are still masked', async () => {
  const keys = ['a:203.0.113.7', 'a:+14155550123'];
  const report = await auditOf(keys, { policy: { families: [family('a', { allowInName: ['ip'], ttl: 'required' })] } });
  expect(brief(report)).toEqual(['missing-ttl a 2', 'phone-in-name a 1']);
  expect(report.findings[0].examples).toEqual(['a:+***', 'a:2***']);
});

test.each(['1.', '+1', 'eyJ-', 'fe80:', '1234 ', 'a@'])(
  'a megabyte of %s is searched without backtracking for ever',
  async (piece) => {
    expect((await auditOf([piece.repeat(2 ** 20 / piece.length)])).keys).toBe(1);
  },
);
