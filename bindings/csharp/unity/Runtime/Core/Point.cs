#nullable enable
using System.Numerics;

namespace Muster
{
    /// <summary>
    /// A place, in metres. Two numbers lie on the ground, as (x, z) where y is up: on the lowest storey, or for
    /// flyers at their own altitude.
    /// </summary>
    public readonly struct Point
    {
        private readonly double first, second;
        private readonly double? third;

        /// <summary>A point on the ground.</summary>
        public Point(double x, double y) => (first, second, third) = (x, y, null);

        /// <summary>A point in space.</summary>
        public Point(double x, double y, double z) => (first, second, third) = (x, y, z);

        internal double[] Numbers => third is double z ? new[] { first, second, z } : new[] { first, second };

        /// <summary>A point on the ground.</summary>
        public static implicit operator Point((double X, double Y) point) => new Point(point.X, point.Y);

        /// <summary>A point in space.</summary>
        public static implicit operator Point((double X, double Y, double Z) point) =>
            new Point(point.X, point.Y, point.Z);

        /// <summary>A point on the ground.</summary>
        public static implicit operator Point(Vector2 point) => new Point(point.X, point.Y);

        /// <summary>A point in space.</summary>
        public static implicit operator Point(Vector3 point) => new Point(point.X, point.Y, point.Z);

        internal NativePoint ToNative(Axes axes) => third is null && axes != Axes.ZUp
            ? new NativePoint { X = first, Y = double.NaN, Z = second }
            : new NativePoint { X = first, Y = second, Z = third ?? double.NaN };
    }
}
