import { defaultSettings, type Settings } from '../settings.js';

/** Redis parameters by name. A value is written as in `redis.conf`, or as a number or boolean. */
export type ConfigOptions = Readonly<Record<string, string | number | boolean>>;

/** One engine's parameters. */
export class Config {
  readonly settings: Settings = defaultSettings();

  constructor(options: ConfigOptions) {
    for (const [name, value] of Object.entries(options)) {
      const current: unknown = this.settings[name as keyof Settings];
      if (current === undefined) throw new TypeError(`Unknown config parameter '${name}'`);
      const isOn = value === true || value === 'yes';
      const parsed = typeof current === 'number' ? Number(value) : typeof current === 'boolean' ? isOn : value;
      Object.assign(this.settings, { [name]: parsed });
    }
  }
}
