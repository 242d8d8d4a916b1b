using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Muster.Tests
{
    /// <summary>Runs each public method of the test classes, so that the tests need no package.</summary>
    internal static class Program
    {
        public static void Expect(bool holds, [CallerLineNumber] int line = 0)
        {
            if (!holds)
            {
                throw new InvalidOperationException($"the expectation in line {line} fails");
            }
        }

        public static T Thrown<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        public static bool IsNear(Vector3? point, float x, float y, float z, float slack = 0.1f) =>
            point is Vector3 found && Vector3.Distance(found, new Vector3(x, y, z)) < slack;

        private static int Main() => new[] { typeof(WorldTests), typeof(ComponentTests) }
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Count(test => !Passes(test));

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok      {test.Name}");
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED  {test.Name}: {failure.InnerException}");
                return false;
            }
        }
    }
}
