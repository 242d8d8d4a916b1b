#nullable enable
using UnityEngine;

namespace Muster.Unity
{
    /// <summary>Between Unity's types and Muster's, for a world with <see cref="Axes.YUpLeft"/>.</summary>
    public static class Conversions
    {
        /// <summary>The same point, for Muster.</summary>
        public static Point ToPoint(this Vector3 point) => new Point(point.x, point.y, point.z);

        /// <summary>The same vector, for Unity.</summary>
        public static Vector3 ToUnity(this System.Numerics.Vector3 vector) => new Vector3(vector.X, vector.Y, vector.Z);

        /// <summary>The rotation of a model that faces +z. A heading counts from +x.</summary>
        public static Quaternion Attitude(float heading, float pitch, float roll) =>
            Quaternion.Euler(-pitch, heading + 90, -roll);

        /// <summary>The heading of a transform's forward axis.</summary>
        public static float Heading(this Transform transform) => transform.eulerAngles.y - 90;
    }
}
