package vector

// Every arm64 has NEON.
const marksFast = true
