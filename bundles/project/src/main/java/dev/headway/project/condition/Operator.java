package dev.headway.project.condition;

/** The binary operators. A symbol is declared before any symbol that is a prefix of it. */
enum Operator {
  OR("||", 0),
  AND("&&", 1),
  EQUAL("==", 2),
  NOT_EQUAL("!=", 2),
  AT_MOST("<=", 3),
  AT_LEAST(">=", 3),
  LESS("<", 3),
  GREATER(">", 3);

  static final int HIGHEST_PRECEDENCE = 3;

  private final String symbol;
  private final int precedence;

  Operator(String symbol, int precedence) {
    this.symbol = symbol;
    this.precedence = precedence;
  }

  String symbol() {
    return symbol;
  }

  int precedence() {
    return precedence;
  }

  boolean isLogical() {
    return this == OR || this == AND;
  }

  boolean isOrdering() {
    return precedence == HIGHEST_PRECEDENCE;
  }

  /** Applies a comparison operator to the result of compareTo. */
  boolean accepts(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case AT_MOST -> order <= 0;
      case AT_LEAST -> order >= 0;
      case LESS -> order < 0;
      case GREATER -> order > 0;
      case OR, AND -> throw new IllegalStateException(symbol + " is not a comparison.");
    };
  }
}
