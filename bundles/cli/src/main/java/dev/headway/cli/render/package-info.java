/** The command that shows what a job would do. */
package dev.headway.cli.render;
