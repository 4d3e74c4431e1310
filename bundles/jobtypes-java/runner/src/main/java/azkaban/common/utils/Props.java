package azkaban.common.utils;

/** The name that {@link azkaban.utils.Props} had before Azkaban 2. */
@SuppressWarnings("SameNameButDifferent")
public class Props extends azkaban.utils.Props {}
