/** The commands that submit, inspect and control runs on a server. */
package dev.headway.cli.run;
