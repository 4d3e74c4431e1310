/** Gives commands access to the environment, the terminal and the OSGi framework. */
package dev.headway.cli.context;
