version: 1
families:
  - name: sessions
    pattern: shop:session:<id>
    owner: identity
    role: derived
    type: hash
    ttl: { atMost: 24h }
    privacy: secret
    budget: { rate: 50000/h, retention: 24h, bytes: 2GB }

  - name: product cache
    pattern: shop:cache:product:<id>
    owner: catalogue
    role: cache
    type: string
    ttl: { atMost: 1d }
    privacy: public
    budget: { keys: 1000000, bytes: 512MB }

  - name: idempotency keys
    pattern: shop:idempotency:<request>
    owner: payments
    role: authoritative
    type: string
    ttl: { atMost: 24h }
    privacy: internal
    budget: { rate: 2000/h }

  - name: orders
    description: Held here until the warehouse has them.
    pattern: shop:order:<id>
    owner: checkout
    role: authoritative
    type: hash
    ttl: { atMost: 30d }
    privacy: internal
