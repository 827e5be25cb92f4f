name: skiplist
title: The skiplist in a sorted set
seed: 29
panels: [skiplist]
hides: [key-hashed, entry-added, bucket-moved, resize-begun, resize-finished]

stages:
  - text: >-
      Past 128 members, a sorted set is a skiplist: a linked list in order of score, with shortcuts. We lower that
      limit to 0. Every node is on level 1, and about one in four of each level is also on the next. A search starts at
      the top of the head, and drops a level whenever the next link would go too far.
    setup:
      - CONFIG SET zset-max-listpack-entries 0
      - ZADD board 10 ann 20 bob 30 cy 40 di 50 ed 60 flo
      - ZADD board 70 gus 80 hal 90 ivy 100 jo 110 kim 120 lee
      - ZCARD board
    question: ZRANK looks for "kim", which has 10 members before it. How many links lead to the one just before?
    choices: ["2", "4", "10"]
    lines:
      - ZRANK board kim
    answer: "4"
    checks:
      "4":
        level-walked.spans: [3, 4, 2, 1]
        reply: 10
    explanation: >-
      Each link knows its span, the number of places that it skips. 3 + 4 + 2 + 1 is 10, so the search has the rank
      without counting the members.

  - text: The list is in order of score, so it cannot find a member by name alone.
    question: ZSCORE is given only the name. How many levels does it walk?
    choices: [None, Only level 1, All three]
    lines:
      - ZSCORE board kim
    answer: None
    checks:
      None:
        level-walked: 0
        chain-walked.key: [board, kim]
        reply: 110
    explanation: >-
      Beside the skiplist, a hash table leads from each member to its node. ZRANK used it too, to learn which score to
      look for.

  - text: On level 2, the link from "cy" to "gus" has a span of 4. A score of 55 belongs between those two.
    question: We add "max" with that score, and chance puts it on level 1 only. What happens to that link?
    choices: [Nothing, Its span becomes 5, It leads to "max"]
    lines:
      - ZADD board 55 max
      - ZRANK board gus
    answer: Its span becomes 5
    checks:
      Its span becomes 5:
        node-linked.levels: 1
        view.skiplist.nodes.3.member: cy
        view.skiplist.nodes.3.spans.1: 5
        reply: 7
    explanation: >-
      An insert mends one link on each level, and the search has just passed them all. Nothing is rebalanced: chance
      keeps the levels about even.

  - text: Now a set of 10,000 members. The picture leaves out those that a search does not touch.
    setup:
      - .for 1 10000 ZADD big $i p$i
      - ZRANK big p1
      - ZCARD big
    question: ZRANGE asks for the member at rank 7,000. How many links does it take?
    choices: [Fewer than 30, About 700, "About 7,000"]
    lines:
      - ZRANGE big 7000 7000
    answer: Fewer than 30
    checks:
      Fewer than 30:
        level-walked.spans: [2729, 3100, 199, 24, 50, 501, 57, 175, 4, 10, 24, 113, 9, 5, 1]
        reply: p7001
    explanation: >-
      Four times as many members add about one level, and a few links on it. So the work grows with the logarithm of
      the size.

takeaway: >-
  A large sorted set is two structures. A hash table finds a member at once, and a skiplist finds a score or a rank in a
  few dozen links.
sources:
  - src/structures/skiplist.ts#search
  - src/values/sorted-set/sorted-set-skiplist.ts#SkiplistSortedSet
