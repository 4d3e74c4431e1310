/**
 * The parameters that flows declare: reading the declarations, and checking values against them.
 */
package dev.headway.project.parameter;
