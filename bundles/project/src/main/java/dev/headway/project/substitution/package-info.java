/** Expands {@code ${name}} references and {@code $(...)} expressions in properties. */
package dev.headway.project.substitution;
