id: expiry
goal: Let short links expire
scope: [src/**, test/**, docs/**]
acceptance_criteria:
  - { id: C1, text: Existing links still redirect, check: node --test test/redirect.test.js }
  - { id: C2, text: A link can have a lifetime, check: node --test test/link.test.js }
  - { id: C3, text: An expired link answers 410, check: node --test test/expired.test.js }
  - { id: C4, text: The README shows how to set a lifetime, verify: review }
plan_steps:
  - id: P1
    goal: Write the design note
    expected_output: docs/expiry.md
  - id: P2
    goal: Parse lifetimes such as 7d
    expected_output: src/lifetime.js
    check: node --test test/lifetime.test.js
  - id: P3
    goal: Store each link's expiry
    depends_on: [P1, P2]
    expected_output: src/link.js
    covers: [C2]
    check: node --test test/link.test.js
  - id: P4
    goal: Answer 410 once expired
    depends_on: [P3]
    expected_output: src/redirect.js
    covers: [C1, C3]
    check: node --test test/expired.test.js
  - id: P5
    goal: Sweep expired links
    depends_on: [P3]
    expected_output: src/sweep.js
    check: node --test test/sweep.test.js
  - id: P6
    goal: Migrate existing links
    depends_on: [P3]
    expected_output: src/migrate.js
  - id: P7
    goal: Add a --ttl flag
    depends_on: [P3]
    expected_output: src/cli.js
    check: node --test test/cli.test.js
    priority: 3
  - id: P8
    goal: Document expiry
    depends_on: [P4, P5, P6, P7]
    expected_output: README.md
    covers: [C4]
  - id: P9
    goal: Tell the support team
    depends_on: [P1]
    expected_output: A message to support
    for: owner
