id: slug
goal: Make slug() cope with accents and punctuation, and document it
scope:
  - src/**
  - README.md
setup: none
guards:
  - Add no dependency
acceptance_criteria:
  - id: C1
    text: The tests pass
    check: npm test
  - id: C2
    text: The README says what slug() returns for a title with no letters
    verify: review
  - id: C3
    text: The owner approves the README's wording
    verify: owner
plan_steps:
  - id: P1
    goal: Drop accents and punctuation
    expected_output: src/slug.js
    covers:
      - C1
    check: npm test
  - id: P2
    goal: Document slug()
    depends_on:
      - P1
    expected_output: README.md
    covers:
      - C2
      - C3
