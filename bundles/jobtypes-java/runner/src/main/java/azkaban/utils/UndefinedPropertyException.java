package azkaban.utils;

/** A job asked for a property that it does not have, and gave no default. */
public class UndefinedPropertyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UndefinedPropertyException(String message) {
    super(message);
  }
}
