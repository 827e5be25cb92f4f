export { RdbError } from '../rdb/errors.js';
export { type Listener, type ListenOptions, listen } from './listen.js';
export { type LoadRdbOptions, loadRdb, type RdbSummary, saveRdb, setRdbFile } from './rdb-files.js';
