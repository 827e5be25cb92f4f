// Keeps Vitest from using the configuration of a folder above this one.
export default {};
