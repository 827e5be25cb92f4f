# Every field and spelling of version 1. Each later release must read this file as it stands.
version: 1
limits:
  keyBytes: 1.5 MB
  slotShare: 25%
families:
  - &session
    name: sessions
    description: Logins, rebuilt from the identity service.
    pattern: shop:session:<id>
    owner: identity
    role: derived
    type: hash
    ttl: { atMost: 24h }
    privacy: secret
    budget: { rate: 50000/h, bytes: 2GB }
  - <<: *session
    name: carts
    pattern: "{<user>}:cart"
    privacy: personal
    budget:
      rate: 1,500 per 5 min
      retention: 2 days
      keyBytes: 64KiB
  - name: pages
    pattern: page:\x2a:<path...>
    owner: web
    role: cache
    type: any
    ttl: required
    privacy: public
    budget: { keys: 1_000_000, bytes: 4096 }
  - { name: ranking, pattern: ranking, owner: web, role: authoritative, type: zset, ttl: forbidden, privacy: internal }
  - { name: locks, pattern: "lock:<name>", owner: web, role: cache, type: string, ttl: optional }
