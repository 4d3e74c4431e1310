/** The options that several commands share. */
package dev.headway.cli.options;
