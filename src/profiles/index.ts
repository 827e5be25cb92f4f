import type { ProfileName } from './names.js';
import type { Profile } from './profile.js';
import { redis62 } from './redis-6.2/index.js';
import { redis70 } from './redis-7.0/index.js';
import { redis72 } from './redis-7.2/index.js';
import { redis74 } from './redis-7.4/index.js';
import { redis88 } from './redis-8.8/index.js';
import { valkey91 } from './valkey-9.1/index.js';

/** docs/architecture.md says how to add one. */
export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  'redis-6.2': redis62,
  'redis-7.0': redis70,
  'redis-7.2': redis72,
  'redis-7.4': redis74,
  'redis-8.8': redis88,
  'valkey-9.1': valkey91,
};
