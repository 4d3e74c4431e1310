/** The command that writes new projects. */
package dev.headway.cli.init;
