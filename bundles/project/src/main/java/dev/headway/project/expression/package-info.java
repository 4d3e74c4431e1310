/** Evaluates {@code $(...)} expressions with a restricted JEXL. */
package dev.headway.project.expression;
